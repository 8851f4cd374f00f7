//! Two threads send through a small bounded channel to a third.
use std::sync::mpsc::sync_channel;
use std::thread;

fn main() {
    let (sender, receiver) = sync_channel(16);
    for _ in 0..2 {
        let sender = sender.clone();
        thread::spawn(move || (0..300_000u64).for_each(|number| sender.send(number).unwrap()));
    }
    drop(sender);
    println!("{}", receiver.iter().sum::<u64>());
}
