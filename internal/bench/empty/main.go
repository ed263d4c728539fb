// Empty is the least that a hook written in Go can do: it reads its input.
package main

import (
	"io"
	"os"
)

func main() { _, _ = io.ReadAll(os.Stdin) }
