// Two goroutines work, and hand their results over a channel.
package main

import "fmt"

func main() {
	results := make(chan uint64)
	for worker := 0; worker < 2; worker++ {
		go func() {
			for job := 0; job < 10; job++ {
				x := uint64(1)
				for i := 0; i < 50000000; i++ {
					x = x*6364136223846793005 + 1
				}
				results <- x
			}
		}()
	}
	total := uint64(0)
	for job := 0; job < 20; job++ {
		total += <-results
	}
	fmt.Println(total)
}
