package drive

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// Usage is what a process and its descendants hold. It is read from /proc, so it is zero off Linux.
type Usage struct {
	Processes, Descriptors int
	// MemoryMB is the proportional set size, which counts a shared page once.
	MemoryMB float64
	CPU      time.Duration
}

// Usage adds up the whole tree.
func (p *Process) Usage() (sum Usage) {
	for _, pid := range append(Descendants(p.PID()), p.PID()) {
		sum.Processes++
		descriptors, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
		sum.Descriptors += len(descriptors)
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		if _, pss, found := bytes.Cut(rollup, []byte("\nPss:")); found {
			sum.MemoryMB += float64(numbers(pss)[0]) / 1024
		}
		for _, schedstat := range ofEachThread(pid, "schedstat") {
			sum.CPU += time.Duration(schedstat[0])
		}
	}
	return sum
}

// Descendants lists the processes below one.
func Descendants(pid int) (below []int) {
	for _, children := range ofEachThread(pid, "children") {
		for _, child := range children {
			below = append(append(below, child), Descendants(child)...)
		}
	}
	return below
}

func ofEachThread(pid int, name string) (lists [][]int) {
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/%s", pid, name))
	for _, file := range files {
		if text, _ := os.ReadFile(file); len(text) > 0 {
			lists = append(lists, numbers(text))
		}
	}
	return lists
}

func numbers(text []byte) (list []int) {
	for field := range bytes.FieldsSeq(text) {
		if number, err := strconv.Atoi(string(field)); err == nil {
			list = append(list, number)
		}
	}
	return list
}
