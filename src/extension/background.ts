// The work is done in a window of its own: a toolbar popup closes, and would end a replay, as soon as it loses the focus.

const PANEL_SIZE = { width: 560, height: 800 };

async function showPanel({ id }: chrome.tabs.Tab): Promise<void> {
  const url = chrome.runtime.getURL(`panel.html?tab=${id}`);
  const [open] = await chrome.runtime.getContexts({ documentUrls: [url] });
  if (open) await chrome.windows.update(open.windowId, { focused: true });
  else await chrome.windows.create({ url, type: 'popup', ...PANEL_SIZE });
}

chrome.action.onClicked.addListener(showPanel);
