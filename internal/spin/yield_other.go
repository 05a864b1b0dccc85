//go:build !linux

package spin

const canYield = false

func yield() {}
