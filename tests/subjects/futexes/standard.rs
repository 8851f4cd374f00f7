// usage: standard NAME. main waits 100 ms on that primitive, for a thread that lets it go.
use std::sync::{mpsc, Condvar, Mutex, RwLock};
use std::thread::{self, sleep};
use std::time::Duration;

fn main() {
    let chosen = std::env::args().nth(1).unwrap();
    let (mutex, rwlock, condition, other) = (Mutex::new(0), RwLock::new(0), Condvar::new(), Mutex::new(0));
    let (sender, receiver) = mpsc::sync_channel(1);
    let main = thread::current();
    thread::scope(|scope| {
        scope.spawn(|| {
            let held = (mutex.lock().unwrap(), rwlock.write().unwrap());
            sleep(Duration::from_millis(120));
            drop(held);
            condition.notify_one();
            if chosen == "parked" {
                main.unpark();
            }
            sender.send(1).unwrap();
        });
        sleep(Duration::from_millis(20));
        match chosen.as_str() {
            "mutex" => drop(mutex.lock()),                          // CASE(mutex,
            "rwlock" => drop(rwlock.read()),                        // CASE(rwlock,
            "condition" => drop(condition.wait(other.lock().unwrap())), // CASE(condition,
            "channel" => drop(receiver.recv()),                     // CASE(channel,
            _ => thread::park(),                                    // CASE(parked,
        }
        sleep(Duration::from_millis(1));
    });
}
