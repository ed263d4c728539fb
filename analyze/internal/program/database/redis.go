package database

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

func runRedis(c *program.Call) {
	commands := program.Join(c.Operands)
	if script, ok := c.Value("--eval"); ok {
		commands = script.With("EVAL " + c.Content(script.Text) + " " + commands.Text)
	} else if len(c.Operands) == 0 {
		commands = c.InputWord()
	}
	c.Query(effect.Redis, commands)
	if _, script, ok := strings.Cut("\n"+strings.ToUpper(commands.Text), "\nEVAL "); ok {
		c.Query(effect.Redis, commands.With(luaCommands(script)))
	}
	deletes := program.HasField("DEL UNLINK", strings.ToUpper(c.Operand(0)))
	givesAllKeys := func(from *effect.Command) bool { return listsAllKeys(from) && takesWhole(c, from) }
	if deletes && slices.ContainsFunc(c.Effects.Producers(commands.Text), givesAllKeys) {
		c.Query(effect.Redis, commands.With("FLUSHDB"))
	}
}

// takesWhole reports whether a command's output becomes c's arguments by a
// substitution or by xargs. A loop may pick among its lines.
func takesWhole(c *program.Call, from *effect.Command) bool {
	return c.Place.Holds(from.Place) || c.Parent != nil && c.Parent.Program == "xargs" && c.Parent.In == from.Out
}

// listsAllKeys reports whether a Redis client prints every key, with no filter after it.
func listsAllKeys(c *effect.Command) bool {
	if c.Out == nil || slices.ContainsFunc(c.Out.Readers, func(r *effect.Command) bool { return r.Is(effect.Filters) }) {
		return false
	}
	pattern, narrowed := c.Value("--pattern")
	return c.Has("--scan") && (!narrowed || pattern.Text == "*") || strings.EqualFold(program.Join(c.Operands).Text, "KEYS *")
}

// luaCommands returns the commands that a script in upper case passes to redis.call,
// one to a line. Deleting the keys that "*" matches is a flush.
func luaCommands(script string) string {
	words := strings.FieldsFunc(script, func(r rune) bool { return strings.ContainsRune(" \t\n'\"\\(),[]=;", r) })
	var called []string
	matchesAll := false
	for i, word := range words {
		if program.HasField("REDIS.CALL REDIS.PCALL SERVER.CALL SERVER.PCALL", word) && i+1 < len(words) {
			called = append(called, words[i+1])
		}
		// The last word is an argument of the script.
		if word == "*" && i > 0 && (program.HasField("KEYS MATCH", words[i-1]) || i == len(words)-1) {
			matchesAll = true
		}
	}
	calls := func(a, b string) bool { return slices.Contains(called, a) || slices.Contains(called, b) }
	if calls("DEL", "UNLINK") && calls("KEYS", "SCAN") && matchesAll {
		return "FLUSHDB"
	}
	return strings.Join(called, "\n")
}
