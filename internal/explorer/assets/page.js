// What every page does: hide the token, jump to the search, copy, and say that an answer is on its way.
'use strict'

{
  const here = new URL(location)
  if (here.searchParams.has('token')) {
    here.searchParams.delete('token')
    history.replaceState(null, '', here)
  }

  const status = document.getElementById('status')
  let statusTimer
  const sayLater = (text, delay) => {
    clearTimeout(statusTimer)
    statusTimer = setTimeout(() => { status.textContent = text }, delay)
  }
  const sayBriefly = text => {
    status.textContent = text
    sayLater('', 2000)
  }
  addEventListener('beforeunload', () => {
    if (!document.activeElement.hasAttribute('download')) sayLater('Asking the engine…', 400)
  })
  addEventListener('pageshow', () => sayLater('', 0))

  addEventListener('keydown', event => {
    if (event.key !== '/' || event.ctrlKey || event.metaKey || event.target.matches('input')) return
    event.preventDefault()
    const search = document.querySelector('[name=q]')
    search.focus()
    search.select()
  })

  // This works where navigator.clipboard is denied, or is missing, as over plain HTTP from another machine.
  const copyByEvent = text => {
    document.addEventListener('copy', event => {
      event.clipboardData.setData('text/plain', text)
      event.preventDefault()
    }, {once: true})
    if (!document.execCommand('copy')) throw new Error('the browser refused to copy')
  }
  for (const button of document.querySelectorAll('[data-copy]')) {
    button.addEventListener('click', async () => {
      const text = button.dataset.copy
      try {
        await (navigator.clipboard?.writeText(text).catch(() => copyByEvent(text)) ?? copyByEvent(text))
        sayBriefly('Copied')
      } catch {
        sayBriefly('The browser refused to copy. Select the text instead.')
      }
    })
  }

  // A form would turn each line feed within a key value into two characters.
  document.getElementById('ends')?.addEventListener('submit', event => {
    event.preventDefault()
    location.assign(`/person?${new URLSearchParams(new FormData(event.target))}#chain`)
  })
}
