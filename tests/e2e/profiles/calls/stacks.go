// Goroutines whose stacks grow, and so move, while they take turns. test_calls.py has the arcs.
package main

import "runtime"

var sink int

//go:noinline
func leaf() { sink++ }

//go:noinline
func descend(depth int) {
	var room [32]int
	if depth > 0 {
		descend(depth - 1)
	} else {
		runtime.Gosched()
	}
	leaf()
	sink += room[sink&31]
}

//go:noinline
func fail() { panic("expected") }

//go:noinline
func survive() {
	defer func() { _ = recover() }()
	fail()
}

//go:noinline
func worker(done chan bool) {
	descend(500)
	survive()
	leaf()
	done <- true
}

func main() {
	done := make(chan bool)
	for i := 0; i < 8; i++ {
		go worker(done)
	}
	runtime.GC()
	for i := 0; i < 8; i++ {
		<-done
	}
	leaf()
}
