// Command bench times the sidecar beside its peers, and alone at several sizes.
// Run it with "make bench"; an argument picks the rows whose names contain it.
// It needs Linux, Node and wrk, and sends load only to servers that it starts on loopback.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	fixtures = "internal/bench/testdata"
	sidecar  = "bin/sidecar"
)

// scratch holds the data directories.
var scratch string

func main() {
	if err := run(strings.Join(os.Args[1:], " ")); err != nil {
		log.Fatal(err)
	}
}

func run(filter string) (err error) {
	scratch = must(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(scratch)
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
	}()
	fmt.Print("| Beside the peers | Sidecar | Peers | Ratio to the best |\n|---|--:|---|--:|\n")
	for _, row := range comparisons() {
		if strings.Contains(row.name, filter) {
			row.print()
		}
	}
	fmt.Print("\n| Alone | Small | Ten times as large |\n|---|--:|--:|\n")
	for _, row := range scalings() {
		if strings.Contains(row.name, filter) {
			row.print()
		}
	}
	return nil
}

// must ends the run, through the deferred calls that stop its servers.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func fixture(name string) []byte { return must(os.ReadFile(filepath.Join(fixtures, name))) }

func median(samples []float64) float64 {
	slices.Sort(samples)
	return samples[len(samples)/2]
}

func figure(value float64, unit string) string {
	if value < 10 {
		return fmt.Sprintf("%.1f%s", value, unit)
	}
	return fmt.Sprintf("%.0f%s", value, unit)
}
