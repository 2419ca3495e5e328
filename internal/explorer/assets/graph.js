// Draws a person's group with Cytoscape.js. Choosing two values in it fills in the chain's form, and sends it.
'use strict'

{
  const container = document.getElementById('graph')
  const form = document.getElementById('ends')
  const {nodes, edges, chain = []} = JSON.parse(container.dataset.drawing)
  const accent = getComputedStyle(container).getPropertyValue('--accent')
  const mostLabelledEdges = 20, padding = 24, closestFit = 1.1

  const colourOf = node => getComputedStyle(document.querySelector(`.key-${node.colour}`)).getPropertyValue('--key')
  // In a crowded graph the values at its rim, which join nobody, get short labels.
  const labelOf = (node, i) => {
    const isAtRim = edges.filter(edge => edge.from === i || edge.to === i).length < 2
    const letters = [...node.text], longestLabel = nodes.length > 12 && isAtRim ? 10 : 22
    return letters.length > longestLabel ? letters.slice(0, longestLabel - 1).join('') + '…' : node.text
  }

  const graph = cytoscape({
    container,
    elements: {
      nodes: nodes.map((node, i) => ({data: {id: `n${i}`, pair: node.pair, text: node.text, label: labelOf(node, i), colour: colourOf(node)}})),
      edges: edges.map(edge => ({data: {source: `n${edge.from}`, target: `n${edge.to}`, text: edge.tables.join(', ')}})),
    },
    style: [
      {selector: 'node, edge', style: {
        'font-family': 'system-ui, sans-serif', 'min-zoomed-font-size': 5,
        'text-background-color': '#f8fafc', 'text-background-opacity': 0.9, 'text-background-padding': 2,
      }},
      {selector: 'node', style: {
        width: 20, height: 20, 'background-color': 'data(colour)',
        label: 'data(label)', color: '#1d2733', 'font-size': 12, 'text-valign': 'bottom', 'text-margin-y': 6, 'text-events': 'yes',
      }},
      {selector: 'edge', style: {
        width: 1.5, 'line-color': '#b9c2cd', 'curve-style': 'straight', color: '#566170', 'font-size': 10,
      }},
      {selector: 'edge.chain', style: {width: 3.5, 'line-color': accent}},
      {selector: 'edge.labelled', style: {label: 'data(text)'}},
      {selector: 'node.chain', style: {'font-weight': 'bold'}},
      {selector: 'node.chosen', style: {'outline-width': 2.5, 'outline-offset': 3, 'outline-color': '#17233a'}},
    ],
    layout: {name: 'circle'},
    minZoom: 0.05, maxZoom: 4, autounselectify: true, boxSelectionEnabled: false,
    // The wheel scrolls the page until the graph has the focus.
    userZoomingEnabled: false,
  })

  const centre = () => ({x: graph.width() / 2, y: graph.height() / 2})
  const zoomTo = level => graph.zoom({level, renderedPosition: centre()})
  const fit = () => {
    graph.fit(padding)
    zoomTo(Math.min(graph.zoom(), closestFit))
  }

  // Each round compares every two values, so a large group gets fewer and cools faster.
  const rounds = Math.round(Math.min(500, Math.max(80, 12000 / nodes.length)))
  graph.layout({
    name: 'cose', animate: false, randomize: false, idealEdgeLength: 40, nodeRepulsion: 20000, numIter: rounds, coolingFactor: 0.005 ** (1 / rounds),
  }).run()
  const widths = graph.nodes().map(node => node.boundingBox().w)
  const places = spread(graph.nodes().map(node => node.position()), widths, graph.width() - 2 * padding, graph.height() - 2 * padding)
  graph.nodes().positions((_, i) => places[i])
  fit()
  // Cytoscape also says 'resize' soon after it starts and whenever the container's title or class changes, which must not undo a zoom.
  const size = () => `${graph.width()}x${graph.height()}`
  let fittedSize = size()
  graph.on('resize', () => {
    if (size() !== fittedSize) fit()
    fittedSize = size()
  })
  // It remembers where the container is until it hears of a scroll, which may be after the click that follows. This makes it look again.
  container.addEventListener('pointerdown', () => graph.resize())

  // An edge names its tables only where that covers no value. Pointing at it names them too.
  const hasRoom = edge => {
    const {x, y} = edge.midpoint(), reach = {x: 3 * edge.data('text').length, y: 4}
    return graph.nodes().every(node => {
      const box = node.boundingBox()
      return x + reach.x < box.x1 || x - reach.x > box.x2 || y + reach.y < box.y1 || y - reach.y > box.y2
    })
  }
  if (edges.length <= mostLabelledEdges) graph.edges().filter(hasRoom).addClass('labelled')

  const nodeOf = pair => graph.nodes().filter(node => node.data('pair') === pair)
  chain.forEach((pair, i) => nodeOf(pair).addClass('chain').edgesWith(nodeOf(chain[i + 1])).addClass('chain'))

  const step = 60, factor = 1.3
  const keys = {
    ArrowLeft: () => graph.panBy({x: step, y: 0}), ArrowRight: () => graph.panBy({x: -step, y: 0}),
    ArrowUp: () => graph.panBy({x: 0, y: step}), ArrowDown: () => graph.panBy({x: 0, y: -step}),
    '+': () => zoomTo(graph.zoom() * factor), '=': () => zoomTo(graph.zoom() * factor), '-': () => zoomTo(graph.zoom() / factor), 0: fit,
  }
  container.addEventListener('keydown', event => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return
    event.preventDefault()
    keys[event.key]()
  })
  for (const button of document.querySelectorAll('[data-press]')) button.addEventListener('click', keys[button.dataset.press])
  graph.on('tapend', () => container.focus({preventScroll: true}))
  container.addEventListener('focus', () => graph.userZoomingEnabled(true))
  container.addEventListener('blur', () => graph.userZoomingEnabled(false))
  graph.on('mouseover mouseout', 'node, edge', event => {
    const isOver = event.type === 'mouseover'
    container.classList.toggle('over-value', isOver && event.target.isNode())
    container.title = isOver ? event.target.data('text') : ''
  })

  if (form) {
    const {from, to} = form.elements
    const showChosen = () => {
      graph.nodes().removeClass('chosen')
      nodeOf(from.value).union(nodeOf(to.value)).addClass('chosen')
    }
    showChosen()
    form.addEventListener('change', showChosen)
    graph.on('tap', 'node', event => {
      const pair = event.target.data('pair')
      if (from.value === pair && !to.value) {
        from.value = ''
      } else if (from.value && !to.value) {
        to.value = pair
        form.requestSubmit()
      } else {
        from.value = pair
        to.value = ''
      }
      showChosen()
    })
  }
}
