// A hook is over long before the number of processors could change, and pays for the goroutine that watches it.
//go:debug updatemaxprocs=0

// Bulkhead reads a coding agent's tool call before it runs, and answers allow,
// ask or block. Run "bulkhead help" for its commands.
package main

import _ "github.com/bulkhead/bulkhead/internal/warm" // in the first file, to be linked next to the runtime
