package rules

import "github.com/bulkhead/bulkhead/analyze/effect"

// queryRules gives the built-in rule for each thing that a query may do.
var queryRules = [...]struct {
	language effect.Language
	action   effect.QueryAction
	id       string
}{
	{effect.SQL, effect.Drops, sqlDrop},
	{effect.SQL, effect.Truncates, sqlTruncate},
	{effect.SQL, effect.DeletesAll, sqlDeleteAll},
	{effect.SQL, effect.UpdatesAll, sqlUpdateAll},
	{effect.Redis, effect.Drops, redisFlush},
	{effect.Mongo, effect.Drops, mongoDrop},
	{effect.Mongo, effect.UpdatesAll, sqlUpdateAll},
}

// query applies the built-in rules about databases.
func (j *judge) query(q *effect.Query) {
	if q.Command.Is(effect.OnTestData | effect.DryRun) {
		return
	}
	for _, row := range queryRules {
		if q.Language == row.language && q.Does&row.action != 0 {
			j.raise(row.id, Finding{Command: q.Command, Place: q.Place})
		}
	}
}
