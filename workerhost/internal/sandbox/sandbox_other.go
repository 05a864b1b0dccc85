//go:build !linux

package sandbox

// Enter has nothing to apply on this system, where only the process boundary protects the host.
func Enter(readable string, spareAddressSpace int64) (inForce []string) { return nil }
