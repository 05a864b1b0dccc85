// Package worker is the process that compiles or runs one plugin.
package worker

import (
	"bufio"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"
	_ "time/tzdata" // the sandbox hides the system's zone files
	"unsafe"

	"github.com/pluginhost/pluginhost/workerhost/internal/carrier"
	"github.com/pluginhost/pluginhost/workerhost/internal/sandbox"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

const maxGoStack = 32 << 20

// Run serves the host on standard input and output. It never returns: the process exits when the host hangs up.
func Run() {
	// A service manager sends this to every process of the service, and the host then wants its calls finished.
	signal.Ignore(syscall.SIGTERM, syscall.SIGINT)
	input := bufio.NewReader(carrier.NewPipe(pollable(os.Stdin)))
	w := newWorker(newLink(pollable(os.Stdout))) // a standby has time for this before it hears of its plugin
	var setup wire.Setup
	frame, err := wire.Read(input, wire.MaxFrame)
	if err != nil || wire.Decode(frame.Payload, &setup) != nil {
		os.Exit(1)
	}
	debug.SetMemoryLimit(wire.HeapLimit(setup.MemoryLimit))
	debug.SetMaxStack(maxGoStack)
	w.sandbox = sandbox.Enter(setup.CompileDir, max(2*setup.MemoryLimit, 256<<20))
	useZone(setup)
	showInListings(setup.PluginID)

	w.setup, w.watchdog.memoryLimit = setup, uint64(setup.MemoryLimit)
	w.installAccess()
	go w.link.receive(input)
	w.loop()
}

// showInListings writes over the last argument, which is blank in a worker that started before its plugin was known.
func showInListings(pluginID string) {
	last := os.Args[len(os.Args)-1]
	if strings.HasPrefix(last, " ") {
		room := unsafe.Slice(unsafe.StringData(last), len(last))
		clear(room[copy(room, pluginID):])
	}
}

func useZone(setup wire.Setup) {
	zone, err := time.LoadLocation(setup.Zone)
	if len(setup.ZoneData) > 0 {
		zone, err = time.LoadLocationFromTZData(setup.Zone, setup.ZoneData)
	}
	if err == nil {
		time.Local = zone
	}
}
