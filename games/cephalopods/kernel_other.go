//go:build !amd64 || purego

package cephalopods

func fastestKernel() kernel { return portableKernel() }
