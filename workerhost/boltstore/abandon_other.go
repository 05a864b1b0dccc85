//go:build !unix

package boltstore

import "os"

func abandon(file *os.File) { _ = file.Close() }
