// Package pi holds the source of the extension for the pi coding agent, so
// that the binary can install it.
package pi

import "embed"

// Source is all that the extension needs at run time. It looks for its engine
// at ../bin/bulkhead.
//
//go:embed engine.ts extension.ts hub.ts protocol.ts damage-control/index.ts damage-control-continue/index.ts
var Source embed.FS
