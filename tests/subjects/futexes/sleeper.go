// Works for 300 ms on another goroutine, and sleeps for 200 ms.
package main

import "time"

func work(done chan bool) {
	for start := time.Now(); time.Since(start) < 300*time.Millisecond; {
	}
	done <- true
}

func main() {
	done := make(chan bool)
	go work(done)
	<-done
	time.Sleep(200 * time.Millisecond)
}
