// The page that the soak works on, and the ledger that holds what it reported against what was asked.

export const ITEMS = ['Anvil', 'Barrel', 'Candle', 'Drum', 'Easel', 'Flute'];
export const SIZES = ['Small', 'Medium', 'Large'];

/** Its rows are rebuilt in another order after every pick, so a stale ref or position would pick the wrong item. */
export const DESK = `<title>Order desk</title>
<label>Ticket <input id="ticket"></label>
<label>Size <select id="size">${SIZES.map((size) => `<option>${size}`).join('')}</select></label>
<label><input type="checkbox" id="rush"> Rush</label>
<button onclick="for (;;);">Spin</button>
<table><tbody id="rows"></tbody></table>
<p id="last"></p>
<script>
  const items = ${JSON.stringify(ITEMS)};
  function draw() {
    items.push(...items.splice(0, 2).reverse());
    byId('rows').innerHTML = items.map((item) => '<tr><td>' + item + '<td><button value=' + item + '>Pick</button>').join('');
  }
  byId('rows').onclick = ({ target }) => {
    const order = [byId('ticket').value, byId('size').value, byId('rush').checked, target.value].join(' ');
    report(order);
    byId('last').textContent = 'Picked ' + order;
    draw();
  };
  draw();
</script>`;

export const textOf = ({ ticket, size, rush, item }) => [ticket, size, rush, item].join(' ');

export const opsFor = ({ ticket, size, rush, item }) => [
  { op: 'type', target: 'Ticket', text: ticket },
  { op: 'select', target: 'Size', label: size },
  { op: 'toggle', target: 'Rush', state: rush },
  { op: 'click', target: 'Pick', within: item },
];

export class Ledger {
  /** Each order's text, with whether the server said that it went through. */
  #orders = new Map();

  note(order, isConfirmed) {
    this.#orders.set(textOf(order), isConfirmed);
  }

  /** A confirmed order arrives once, one that a fault cut short at most once, and nothing else arrives. */
  discrepancies(reports) {
    const arrived = new Set();
    const faults = [];
    for (const text of reports) {
      if (!this.#orders.has(text)) faults.push(`wrong action: nobody asked for "${text}"`);
      else if (arrived.has(text)) faults.push(`repeated action: "${text}"`);
      arrived.add(text);
    }
    for (const [text, isConfirmed] of this.#orders) {
      if (isConfirmed && !arrived.has(text)) faults.push(`false success: "${text}" never arrived`);
    }
    return faults;
  }
}
