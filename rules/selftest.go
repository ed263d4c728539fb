package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze"
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/rules/internal/pattern"
)

// Test judges the examples of the rules in force, on an empty disk, and returns those
// that come out wrong. Every file counts as trusted, so that the result is the same for everyone.
func (s *Set) Test() (examples int, failures []Problem) {
	s, _ = s.IfTrusted()
	// The built-in examples speak of their own surroundings, and no file's exemptions.
	defaults := &Set{cfg: Config{Dir: exampleDir, Home: exampleHome}, at: pattern.Anchors{Home: exampleHome, Root: exampleDir}}
	defaults.watched = []string{exampleHome + "/" + FileName, exampleDir + "/" + FileName}
	defaults.enableAll()
	for _, r := range s.rules {
		in := s
		if r.file == nil {
			in = defaults
		}
		examples += len(r.match) + len(r.pass)
		failures = append(failures, in.runExamples(r)...)
	}
	for _, e := range s.exemptions {
		examples += len(e.match) + len(e.pass)
		failures = append(failures, s.runExemptionExamples(e)...)
	}
	return examples, failures
}

// enableAll puts every built-in rule in force, the optional ones too.
func (s *Set) enableAll() {
	all := &layer{file: new(File)}
	for r := range builtInRules {
		all.enable = append(all.enable, &rule{id: r.id})
	}
	s.layers = append(s.layers, all)
	s.index()
}

const (
	exampleHome = "/home/example"
	exampleDir  = exampleHome + "/project"
)

func (s *Set) runExamples(r *rule) (failures []Problem) {
	for i, example := range slices.Concat(r.match, r.pass) {
		source := r.file.source(r.line)
		stopped := slices.ContainsFunc(s.judgeExample(example), func(f Finding) bool { return f.id == r.id && f.Source == source })
		if want := i < len(r.match); want && !stopped {
			failures = append(failures, Problem{source, fmt.Sprintf("%s should match, and does not: %s", r.id, example)})
		} else if !want && stopped {
			failures = append(failures, Problem{source, fmt.Sprintf("%s should not match, and does: %s", r.id, example)})
		}
	}
	return failures
}

// runExemptionExamples checks that an entry of allow frees the commands of its match, and none of its pass.
func (s *Set) runExemptionExamples(e *exemption) (failures []Problem) {
	source := e.file.source(e.line)
	for i, example := range slices.Concat(e.match, e.pass) {
		exempt := slices.ContainsFunc(s.analyzeExample(example).Commands, e.covers)
		if want := i < len(e.match); want && !exempt {
			failures = append(failures, Problem{source, "the exemption should match, and does not: " + example})
		} else if !want && exempt {
			failures = append(failures, Problem{source, "the exemption should not match, and does: " + example})
		}
	}
	return failures
}

// analyzeExample takes a command, or the name of a tool and then its input as JSON.
func (s *Set) analyzeExample(example string) *effect.Effects {
	cfg := analyze.Config{Dir: s.at.Root, Home: s.at.Home, Env: []string{"HOME=" + s.at.Home}, Programs: s.programs}
	if name, input, _ := strings.Cut(example, " "); strings.HasPrefix(input, `{"`) {
		if fx, err := analyze.Tool(name, []byte(input), cfg); err == nil {
			return fx
		}
	}
	return analyze.Bash(example, cfg)
}

func (s *Set) judgeExample(command string) []Finding {
	findings, _ := s.Judge(s.analyzeExample(command), nil, nil)
	return findings
}
