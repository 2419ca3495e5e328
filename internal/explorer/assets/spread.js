// Turns and stretches a layout, so that it fills a canvas and its labels keep clear of each other.
'use strict'

function spread(points, labelWidths, width, height) {
  const labelHeight = 64, areaPerPoint = 6500, roomPerPoint = 110, turns = 24
  const widest = Math.max(...labelWidths)
  const inner = {x: Math.max(width - widest, width / 2), y: height - labelHeight / 2}
  // Many points need more than the canvas, and a few look lost on all of it.
  const growth = Math.max(1, Math.sqrt(points.length * areaPerPoint / (inner.x * inner.y)))
  const room = axis => Math.min(inner[axis] * growth, (points.length - 1) * roomPerPoint)

  const turnedBy = angle => {
    const turned = points.map(({x, y}) => ({x: x * Math.cos(angle) - y * Math.sin(angle), y: x * Math.sin(angle) + y * Math.cos(angle)}))
    const scale = axis => {
      const along = turned.map(point => point[axis])
      return room(axis) / Math.max(1, Math.max(...along) - Math.min(...along))
    }
    const [x, y] = [scale('x'), scale('y')]
    return turned.map(point => ({x: point.x * Math.min(x, 3 * y), y: point.y * Math.min(y, 2 * x)}))
  }
  // Two labels are 1 apart when they touch.
  const crowding = places => {
    let sum = 0
    places.forEach((a, i) => places.slice(0, i).forEach((b, j) => {
      const apart = Math.max(2 * Math.abs(a.x - b.x) / (labelWidths[i] + labelWidths[j]), Math.abs(a.y - b.y) / labelHeight)
      sum += (apart + 0.2) ** -4
    }))
    return sum
  }
  const tries = Array.from({length: turns}, (_, i) => turnedBy(i * Math.PI / turns))
  const scores = tries.map(crowding)
  return tries[scores.indexOf(Math.min(...scores))]
}
