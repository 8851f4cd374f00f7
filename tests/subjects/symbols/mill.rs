// Sleeps through Rust's standard library, from a generic method.
use std::time::Duration;

struct Wheel<T>(T);

impl<T> Wheel<T> {
    #[inline(never)]
    fn turn(&self) {
        std::thread::sleep(Duration::from_millis(1)); // TURN WAIT
        println!("turned");
    }
}

fn main() {
    std::thread::spawn(|| Wheel(1u8).turn()).join().unwrap();
}
