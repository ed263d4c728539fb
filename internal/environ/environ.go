// Package environ reads an environment that is given as a list of KEY=value.
package environ

import "slices"

// Lookup returns a variable's value. As for a process, the last entry counts.
func Lookup(env []string, name string) (value string, ok bool) {
	for _, entry := range slices.Backward(env) {
		if len(entry) > len(name) && entry[len(name)] == '=' && entry[:len(name)] == name {
			return entry[len(name)+1:], true
		}
	}
	return "", false
}

// Get is [Lookup] where an unset variable is as good as an empty one.
func Get(env []string, name string) string {
	value, _ := Lookup(env, name)
	return value
}

// Getter returns a function like [os.Getenv] that reads env.
func Getter(env []string) func(name string) string {
	return func(name string) string { return Get(env, name) }
}
