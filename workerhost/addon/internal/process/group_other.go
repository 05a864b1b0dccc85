//go:build unix && !linux

package process

// These systems cannot limit another process's memory, or tie its life to ours.

func (*group) confine(int64) error { return nil }

func (*group) memory() int64 { return 0 }

func (*group) members() []int { return nil }

func (g *group) spare() { g.untie() }

// mayStillUse cannot tell: "open" hands a file to a program that is not our child.
func (*group) mayStillUse(string, []string) bool { return true }
