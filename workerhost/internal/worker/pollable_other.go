//go:build !unix

package worker

import "os"

func pollable(pipe *os.File) *os.File { return pipe }
