package plan

import (
	"maps"
	"slices"
)

// The tasks that every other waits for, in this order. The second gives the marks their values.
const (
	PrepareTask = "prepare"
	MarksTask   = "get_next_high_water_mark"
)

// Task is steps that run one after the other, once the tasks named in After have ended.
type Task struct {
	Name  string
	After []string
	// Steps are positions in the list of steps that the task was made from.
	Steps []int
	// ancestors holds all the tasks that end before this one starts.
	ancestors map[string]bool
}

// Follows reports whether the other task has ended by the time that this one starts.
func (t Task) Follows(other string) bool { return t.ancestors[other] }

// Tasks groups steps into tasks. A task waits for those that write what it reads, or settle the facts of its conditions.
// Patches belong to no task, since they run when the run is published.
func Tasks(steps []Step) []Task {
	var tasks []Task
	var opening []string
	writer, settler, byName := map[Table]string{}, map[Fact]string{}, map[string]Task{}
	for _, task := range grouped(steps) {
		awaited := slices.Clone(opening)
		for _, i := range task.Steps {
			step := steps[i]
			for _, table := range step.Reads() {
				awaited = append(awaited, writer[table])
			}
			for _, fact := range slices.Concat(step.When.Any, step.When.None) {
				awaited = append(awaited, settler[fact])
			}
			if step.Builds() {
				writer[step.Table] = task.Name
			}
			if step.Asks != nil {
				for _, fact := range step.Asks.Settles {
					settler[fact] = task.Name
				}
			}
		}
		task.waitFor(awaited, byName)
		if task.Name == PrepareTask || task.Name == MarksTask {
			opening = append(opening, task.Name)
		}
		tasks, byName[task.Name] = append(tasks, task), task
	}
	return tasks
}

// grouped makes a task of each series of steps with one task name.
func grouped(steps []Step) []Task {
	var tasks []Task
	previous, taken := "", map[string]bool{}
	for i, step := range steps {
		if step.Kind == Patch {
			continue
		}
		if step.Task != previous {
			// An id may be called "enrich", and then share a task's name with a table.
			name := step.Task
			for taken[name] {
				name += "_"
			}
			tasks, previous, taken[name] = append(tasks, Task{Name: name}), step.Task, true
		}
		last := &tasks[len(tasks)-1]
		last.Steps = append(last.Steps, i)
	}
	return tasks
}

// waitFor sets After to those of the awaited tasks that are earlier ones, and that no other of them already waits for.
func (t *Task) waitFor(awaited []string, earlier map[string]Task) {
	t.ancestors = map[string]bool{}
	awaited = slices.Compact(slices.Sorted(slices.Values(awaited)))
	for _, name := range awaited {
		maps.Copy(t.ancestors, earlier[name].ancestors)
	}
	for _, name := range awaited {
		if _, isEarlier := earlier[name]; isEarlier && !t.ancestors[name] {
			t.After = append(t.After, name)
		}
	}
	for _, name := range t.After {
		t.ancestors[name] = true
	}
}

// Readers returns, for each table, the positions of the steps that read it.
func Readers(steps []Step) map[Table][]int {
	readers := map[Table][]int{}
	for i, step := range steps {
		for _, table := range step.Reads() {
			if !slices.Contains(readers[table], i) {
				readers[table] = append(readers[table], i)
			}
		}
	}
	return readers
}
