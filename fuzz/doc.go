// Package fuzz looks for commands that the guard gets wrong.
//
// It respells the corpus in ways that must not change a verdict, compares
// verdicts with what real bash does in a sandbox, and holds the guard to its
// limits on hostile input and a hostile disk. Its tests run a seeded slice of
// each; "make fuzz" runs the long form.
package fuzz
