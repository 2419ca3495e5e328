package layout

// Kind says what a row of the state records.
type Kind string

// The kinds of row that Go code reads or writes. The SQL has more of its own.
const (
	RunRow       Kind = "run"
	BaselineRow  Kind = "baseline"
	ColumnsRow   Kind = "columns"
	MarkRow      Kind = "mark"
	MasterRow    Kind = "master"
	OutputRow    Kind = "output"
	RowsAfterRow Kind = "rows after"
	Replace      Kind = "replace"
	Append       Kind = "append"
	Drop         Kind = "drop"
)

// Row is a row of the state.
type Row struct {
	Kind   Kind
	Name   string
	Table  int
	Amount int64
	Detail string
	Time   int64
}

// Baseline says how far the next run can build on the published tables.
type Baseline string

// What a run leaves.
const (
	Exact      Baseline = "exact"
	AppendOnly Baseline = "append-only"
	Partial    Baseline = "partial"
)

// Run is the detail of a RunRow, as JSON.
type Run struct {
	Mode    string              `json:"mode"`
	Reason  string              `json:"reason"`
	Seconds float64             `json:"seconds,omitempty"`
	IDs     map[string]IDResult `json:"ids"`
}

// IDResult is what a run found for one id.
type IDResult struct {
	Count        int64 `json:"count"`
	KeyValues    int64 `json:"key_values"`
	Loops        int   `json:"loops"`
	LargestGroup int64 `json:"largest_group"`
	// Unsettled is how many values had yet to find their group after each loop.
	Unsettled []int64 `json:"unsettled,omitempty"`
	// Changed counts the previous ids that changed, by kind.
	Changed map[string]int64 `json:"changed,omitempty"`
}
