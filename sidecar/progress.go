package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/term"

	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/workerhost"
)

const barWidth = 24

// progressBar shows a call's progress on one line of stderr, if that is a terminal. The zero value is ready.
type progressBar struct {
	mu    sync.Mutex
	shown bool
}

// Write is for the log, whose lines take the bar's place.
func (b *progressBar) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.erase()
	return os.Stderr.Write(line)
}

func (b *progressBar) show(progress workerhost.Progress) {
	columns, _, err := term.GetSize(int(os.Stderr.Fd()))
	if err != nil || os.Getenv("TERM") == "dumb" {
		return
	}
	if columns == 0 {
		columns = 80
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	fmt.Fprintf(os.Stderr, "\x1b[K%s\r", progressLine(progress, columns))
	b.shown = true
}

func (b *progressBar) clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.erase()
}

// erase counts on show having left the cursor at the start of the line.
func (b *progressBar) erase() {
	if b.shown {
		fmt.Fprint(os.Stderr, "\x1b[K")
		b.shown = false
	}
}

// progressLine is narrower than the terminal, since a line that wraps cannot be drawn again.
func progressLine(progress workerhost.Progress, columns int) string {
	line := strconv.FormatFloat(progress.Done, 'f', -1, 64)
	if progress.Total > 0 {
		share := min(max(progress.Done/progress.Total, 0), 1)
		filled := int(share * barWidth)
		line = fmt.Sprintf("[%s%s] %3d%%", strings.Repeat("#", filled), strings.Repeat("-", barWidth-filled), int(share*100))
	}
	line = strings.TrimSpace(line + " " + plaintext.Line(progress.Message))
	used := 0
	for i, r := range line {
		if used++; r >= 0x1100 { // from here on, a character may take two columns
			used++
		}
		if used >= columns {
			return line[:i]
		}
	}
	return line
}
