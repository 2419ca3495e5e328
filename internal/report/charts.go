package report

import (
	"html/template"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/go-analyze/charts"
)

const chartWidth = 480

func theme() charts.ColorPalette {
	return charts.GetTheme(charts.ThemeLight).WithSeriesColors([]charts.Color{charts.ParseColor("#2563c9")})
}

func whole(value float64) string { return humanize.Comma(int64(value)) }

func render(height int, paint func(*charts.Painter) error) (template.HTML, error) {
	painter := charts.NewPainter(charts.PainterOptions{OutputFormat: charts.ChartOutputSVG, Width: chartWidth, Height: height})
	if err := paint(painter); err != nil {
		return "", err
	}
	svg, err := painter.Bytes()
	return template.HTML(svg), err // its only texts are numbers and dates
}

// barChart lies on its side, with a number at each bar, so that one group among millions can be read.
func barChart(labels []string, values []float64) (template.HTML, error) {
	const rowHeight, margin, roomForNumber = 28, 24, 1.25
	if labels == nil {
		return "", nil
	}
	slices.Reverse(labels)
	slices.Reverse(values)
	options := charts.NewBarChartOptionWithData([][]float64{values})
	options.Horizontal, options.Theme, options.Padding, options.CategoryAxis.Labels = true, theme(), charts.NewBoxEqual(margin/3), labels
	options.CategoryAxis.LabelCount = len(labels)
	options.ValueAxis = []charts.ValueAxisOption{{Show: new(false), Min: new(0.0), Max: new(roomForNumber * slices.Max(values))}}
	options.SeriesList[0].Label = charts.SeriesLabel{Show: new(true), ValueFormatter: whole}
	return render(margin+rowHeight*len(labels), func(painter *charts.Painter) error { return painter.BarChart(options) })
}

func lineChart(labels []string, values []float64) (template.HTML, error) {
	const height = 220
	options := charts.NewLineChartOptionWithData([][]float64{values})
	options.Theme, options.XAxis.Labels = theme(), labels
	options.YAxis = []charts.YAxisOption{{Min: new(0.0), ValueFormatter: whole, LabelCount: 3}}
	return render(height, func(painter *charts.Painter) error { return painter.LineChart(options) })
}
