// A session's news comes by WebSocket, which is not among the six connections that a browser allows a
// server. Behind a proxy that passes none on, it comes as an event stream.

const RETRY_MS = 1500;

/** Calls the handler of each kind of news, and `opened` and `lost`. It tries again if `lost` says so. */
export function follow(url, { opened, lost, ...handlers }) {
  let [source, timer, closed] = [null, null, false];

  async function retry() {
    if ((await lost()) && !closed) timer = setTimeout(bySocket, RETRY_MS);
  }

  function bySocket() {
    source = new WebSocket(new URL(url, location.href).href.replace(/^http/, "ws"));
    source.onclose = byStream;
    source.onopen = () => {
      source.onclose = retry;
      opened();
    };
    source.onmessage = ({ data }) => {
      const [kind, news] = JSON.parse(data);
      handlers[kind](news);
    };
  }

  function byStream() {
    source = new EventSource(url);
    source.onopen = opened;
    source.onerror = () => {
      source.close();
      retry();
    };
    for (const [kind, handle] of Object.entries(handlers)) {
      source.addEventListener(kind, ({ data }) => handle(JSON.parse(data)));
    }
  }

  bySocket();
  return {
    close() {
      closed = true;
      clearTimeout(timer);
      source.onclose = null;
      source.close();
    },
  };
}
