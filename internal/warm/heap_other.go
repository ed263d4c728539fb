//go:build !linux

package warm

func faultInHeap() {}
