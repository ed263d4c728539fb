package program

import (
	"errors"
	"fmt"
	"strings"
)

// validate checks the notation of entries, which the compiler cannot.
func validate(entries []Entry) error {
	seen := make(map[string]bool)
	for i := range entries {
		entry := &entries[i]
		names := strings.Fields(entry.Names)
		if len(names) == 0 {
			return errors.New("an entry has no name")
		}
		for name := range entry.Spellings {
			switch {
			case name == "" || name == "*" || strings.Contains(name, "/"):
				return fmt.Errorf("%q is not a list of names: write them with no directory, as in \"deploy|dp\"", entry.Names)
			case seen[name]:
				return fmt.Errorf("%s: the name is used twice", name)
			}
			seen[name] = true
		}
		if err := entry.validate(); err != nil {
			return fmt.Errorf("%s: %w", names[0], err)
		}
	}
	return nil
}

func (p *Entry) validate() error {
	if err := validateOperands(p.Operands); err != nil {
		return fmt.Errorf("operands: %w", err)
	}
	for option := range strings.FieldsSeq(p.Options) {
		if err := validateOption(option); err != nil {
			return fmt.Errorf("option %s: %w", option, err)
		}
	}
	return validate(p.Subs)
}

func validateOption(option string) error {
	spec := parseOptionSpec(option)
	for spelling := range strings.SplitSeq(spec.spellings, "|") {
		if len(spelling) < 2 || spelling[0] != '-' || spelling == "--" {
			return fmt.Errorf("%q is not an option: write it as in -o|--output=write", spelling)
		}
	}
	if head, _, _ := strings.Cut(option, ":"); strings.Contains(head, "=") {
		for name := range strings.SplitSeq(spec.values, ",") {
			if err := validateRole(name); err != nil {
				return err
			}
			if parseRole(name)&(RoleCommand|RoleLine) != 0 {
				return fmt.Errorf("%s is for operands: use bash for a value that is shell code", name)
			}
		}
	}
	if HasField("dry tree end", spec.modifier) {
		return nil
	}
	return validateOperands(spec.modifier)
}

func validateOperands(operands string) error {
	if operands == "" {
		return nil
	}
	names := strings.Split(strings.ReplaceAll(operands, ",", " "), " ")
	switch {
	case len(names) > mostRoles:
		return fmt.Errorf("there are more than %d roles", mostRoles)
	case strings.Count(operands, "...") > 1:
		return errors.New(`only one role may repeat with "..."`)
	}
	for i, name := range names {
		role := strings.TrimSuffix(name, "...")
		if err := validateRole(role); err != nil {
			return err
		}
		if parseRole(role)&(RoleCommand|RoleLine) != 0 && (i < len(names)-1 || role != name) {
			return fmt.Errorf(`%s takes all the words that are left, so it comes last and with no "..."`, role)
		}
	}
	return nil
}

func validateRole(name string) error {
	if parseRole(name) == 0 {
		return fmt.Errorf("%q is not a role: use one of %s", name, strings.Join(roleNames[:], ", "))
	}
	return nil
}
