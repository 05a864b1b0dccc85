package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestLogNeverBlocksAndCountsWhatItDrops(t *testing.T) {
	const entries = 5000
	read, write := io.Pipe()
	defer read.Close()
	queue := &logQueue{out: write}
	queue.onLoss = func(dropped int) { fmt.Fprintln(queue, dropped) }
	entry := strings.Repeat("x", 1000)
	for range entries {
		fmt.Fprintln(queue, entry)
	}
	kept, dropped := 0, 0
	for lines := bufio.NewScanner(read); kept+dropped < entries && lines.Scan(); {
		var count int
		if lines.Text() == entry {
			kept++
		} else if _, err := fmt.Sscan(lines.Text(), &count); err != nil {
			t.Fatalf("a torn entry: %q", lines.Text())
		}
		dropped += count
	}
	if dropped == 0 || kept+dropped != entries {
		t.Fatalf("%d entries were kept and %d dropped, of %d", kept, dropped, entries)
	}
}
