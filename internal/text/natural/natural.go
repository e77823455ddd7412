// Package natural orders names as people do, with contest2 before contest10.
package natural

import (
	"cmp"
	"sync"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// A Collator cannot be used concurrently, and is slow to make.
var collators = sync.Pool{New: func() any { return collate.New(language.Und, collate.Numeric) }}

// Compare is for slices.SortFunc. It returns 0 only for equal names.
func Compare(a, b string) int {
	collator := collators.Get().(*collate.Collator)
	defer collators.Put(collator)
	return cmp.Or(collator.CompareString(a, b), cmp.Compare(a, b))
}
