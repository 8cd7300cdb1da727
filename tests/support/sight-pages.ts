// Pages on which the words "Message sent" are laid out, but may or may not be seen.
const W = 'Message sent';
const slides = (track: string, first: string, second: string) =>
  `<div style="width:300px;overflow:hidden"><div style="display:flex;width:600px;${track}">
    <div style="width:300px">${first}</div><div style="width:300px">${second}</div></div></div>`;
const SCREEN_READER = 'position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0 0 0 0)';
const TALL = '<div style="height:900px">Log</div>';

export const UNSEEN: Record<string, string> = {
  'scaled to nothing': `<div style="transform:scale(0)"><p>${W}</div>`,
  'flattened by the scale property': `<div style="scale:1 0">${W}</div>`,
  'of size zero': `<p>Status: <span style="font-size:0">${W}</span>`,
  'of size zero in a clickable box': `<div style="height:40px;width:40px;font-size:0;cursor:pointer"><b>${W}</b></div>`,
  'of no colour': `<p style="color:transparent">${W}`,
  'nearly transparent': `<p style="opacity:.001">${W}`,
  'on the next slide': slides('', 'Step 1', W),
  'on the slide before': slides('transform:translateX(-300px)', W, 'Step 2'),
  'on a button of the next slide': slides('', 'Step 1', `<button>${W}</button>`),
  'in a frame on the next slide': slides('', 'Step 1', `<iframe width=250 srcdoc="${W}"></iframe>`),
  'in a picture on the next slide': slides('', 'Step 1', `<img alt="${W}" width=50 height=50>`),
  'in a shadow root on the next slide': slides('', 'Step 1', `<p><template shadowrootmode=open>${W}</template></p>`),
  'under the head of a collapsed panel': `<div style="height:30px;overflow:clip"><div style="height:30px">More</div>${W}</div>`,
  'left of the page': `<p style="position:absolute;left:-9999px">${W}`,
  'above a long page': `<p style="position:absolute;top:-500px">${W}</p>${TALL}${TALL}`,
  'left of a pane that scrolls': `<div style="height:99px;overflow:auto"><p style="margin-left:-999px;width:200px">${W}</p>${TALL}</div>`,
  'indented off the page': `<p style="text-indent:-9999px">${W}`,
  'right of a page that does not scroll sideways': `<body style="overflow-x:hidden"><p style="position:absolute;left:100%;width:200px">${W}`,
  'clipped by a path': `<p style="clip-path:inset(0 100% 0 0)">${W}`,
  'only for screen readers': `<p style="${SCREEN_READER}">${W}`,
  'skipped, on an element with no attributes': `<style>p { content-visibility: hidden }</style><p>${W}`,
  'of size zero in a cell': `<table><tr><td>Row<td style="font-size:0">${W}</table>`,
  'indented out of a cell': `<table><tr><td>Row<td style="text-indent:-9999px">${W}</table>`,
  'in a row that is scaled to nothing': `<table><tr style="transform:scaleY(0)"><td>${W}</table>`,
  'in a column that is cut off': `<div style="width:200px;overflow:hidden"><table width=600><tr><td width=400>Row<td>${W}</table></div>`,
  'skipped, in a cell': `<style>td { content-visibility: hidden }</style><table><tr><td>${W}</table>`,
  'skipped, in an inline block': `<span style="display:inline-block;content-visibility:hidden">${W}</span>`,
};

export const SEEN: Record<string, string> = {
  'far down a pane that scrolls': `<div style="height:99px;overflow:auto">${TALL}${W}</div>`,
  'far down a pane in a shell that does not scroll': `<div style="height:200px;overflow:hidden"><div style="height:100%;overflow:auto">${TALL}${W}</div></div>`,
  'above in a pane that starts at its end': `<div style="height:99px;overflow:auto;display:flex;flex-direction:column-reverse"><div style="flex:none;height:900px"></div><p>${W}</div>`,
  'far along a pane that reads from the right': `<div dir=rtl style="width:200px;overflow:auto;white-space:nowrap"><span style="margin-right:2000px">${W}</span></div>`,
  'far along a page that reads from the right': `<body dir=rtl><p style="margin-right:3000px;width:200px">${W}`,
  'in a pane with a drawn scrollbar': `<div style="height:99px;overflow:hidden;position:relative">${TALL}${W}<div style="position:absolute;top:0;right:0;width:8px;height:99px"></div></div>`,
  'far down a page that a dialog has locked': `<body style="overflow:hidden">${TALL}${TALL}${W}`,
  'behind an ellipsis': `<p style="width:60px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis">A long line of news <b>${W}</b>`,
  'past a line clamp': `<p style="width:60px;overflow:hidden;display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:1">A long line of news <b>${W}</b>`,
  'as the name of an icon button': `<button>✓<span style="${SCREEN_READER}">${W}</span></button>`,
  'as the name of a button with a picture': `<button style="width:30px;height:30px;font-size:0">${W}</button>`,
  'as the hidden label of a field': `<label for=f style="position:absolute;left:-9999px">${W}</label><input id=f>`,
  'in a popup that escapes its clipping parent': `<div style="height:20px;overflow:hidden"><p style="position:absolute;top:200px">${W}</div>`,
  'in a fixed box on the next slide': slides('', 'Step 1', `<p style="position:fixed;top:99px;left:0">${W}</p>`),
  'on the present slide': slides('transform:translateX(-300px)', 'Step 1', W),
  'inside a parent of size zero': `<div style="font-size:0"><span style="font-size:14px">${W}</span></div>`,
  'filled with a gradient': `<h1 style="color:transparent;background:linear-gradient(red,blue);background-clip:text"><b>${W}</b></h1>`,
  'laid over a canvas': `<div style="position:relative"><canvas></canvas><div style="position:absolute;inset:0"><span style="position:absolute;color:transparent">${W}</span></div></div>`,
  'in a drawing': `<svg><text y=20>${W}</text></svg>`,
  'in a box that is skipped until it is near': `<div style="overflow:hidden">${TALL.repeat(9)}<div style="content-visibility:auto">${TALL}<p>${W}</div></div>`,
};
