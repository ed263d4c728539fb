package rules

import _ "embed"

// Schema is the JSON Schema of a rules file, for editors.
//
//go:embed schema.json
var Schema string

// Starter is a commented rules file that has no rules yet.
//
//go:embed starter.yaml
var Starter string
