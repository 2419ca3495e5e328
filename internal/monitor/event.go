package monitor

import (
	"time"

	"github.com/idunify/idunify/internal/dataset"
)

const (
	producer = "https://github.com/idunify/idunify"
	spec     = "https://openlineage.io/spec/"
	coreSpec = spec + "2-0-1/OpenLineage.json#/$defs/"
)

// event is OpenLineage's RunEvent.
type event struct {
	Type      string    `json:"eventType"`
	Time      time.Time `json:"eventTime"`
	Producer  string    `json:"producer"`
	SchemaURL string    `json:"schemaURL"`
	Run       struct {
		ID     string    `json:"runId"`
		Facets runFacets `json:"facets,omitzero"`
	} `json:"run"`
	Job struct {
		Namespace string    `json:"namespace"`
		Name      string    `json:"name"`
		Facets    jobFacets `json:"facets"`
	} `json:"job"`
	Inputs  []dataset.Dataset `json:"inputs"`
	Outputs []dataset.Dataset `json:"outputs"`
}

type runFacets struct {
	Error   errorFacet   `json:"errorMessage,omitzero"`
	Summary summaryFacet `json:"idunify_run,omitzero"`
}

type jobFacets struct {
	Type jobTypeFacet `json:"jobType"`
}

// facet is what all facets have.
type facet struct {
	Producer  string `json:"_producer"`
	SchemaURL string `json:"_schemaURL"`
}

func standardFacet(name, version string) facet {
	return facet{producer, spec + "facets/" + version + "/" + name + ".json#/$defs/" + name}
}

type errorFacet struct {
	facet
	Message  string `json:"message"`
	Language string `json:"programmingLanguage"`
}

type jobTypeFacet struct {
	facet
	Processing  string `json:"processingType"`
	Integration string `json:"integration"`
	Type        string `json:"jobType"`
}

// summaryFacet ties an event to the run that `status` and the server's list of queries show.
type summaryFacet struct {
	facet
	RunID     string `json:"runId"`
	Mode      string `json:"mode,omitempty"`
	Published bool   `json:"published"`
}

func startEvent(job Job, runID string) event {
	e := event{Type: "START", Time: time.Now().UTC(), Producer: producer, SchemaURL: coreSpec + "RunEvent"}
	e.Run.ID, e.Job.Namespace, e.Job.Name = runID, job.Namespace, job.Name
	e.Job.Facets.Type = jobTypeFacet{standardFacet("JobTypeJobFacet", "2-0-2"), "BATCH", "IDUNIFY", "JOB"}
	// The schema takes an empty list, and no null.
	e.Inputs, e.Outputs = append([]dataset.Dataset{}, job.Inputs...), append([]dataset.Dataset{}, job.Outputs...)
	return e
}

func endEvent(start event, outcome Outcome) event {
	e := start
	e.Type, e.Time = "COMPLETE", outcome.Ended.UTC()
	if summary := outcome.Summary; summary.RunID != "" {
		e.Run.Facets.Summary = summaryFacet{facet{producer, coreSpec + "RunFacet"}, summary.RunID, summary.Mode, summary.Published}
	}
	if outcome.Err != nil {
		e.Type, e.Run.Facets.Error = "FAIL", errorFacet{standardFacet("ErrorMessageRunFacet", "1-0-0"), describe(outcome.Err), "GO"}
	}
	return e
}
