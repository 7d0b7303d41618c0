// Requests to the server. A failure is an Error whose message is meant for the user.

export async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("PairCoder does not answer. Is it still running?");
  });
  if (response.ok) return response;
  if (response.status === 401) location.reload();
  const { detail } = await response.json().catch(() => ({}));
  const message = typeof detail === "string" ? detail : detail?.[0]?.msg;
  throw Object.assign(new Error(message ?? "PairCoder failed. Its log has the details."), {
    status: response.status,
  });
}

export const get = async (url) => (await request(url)).json();

export const text = async (url) => (await request(url)).text();

export async function post(url, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return (await request(url, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

/** Wraps `work` so that calls never overlap, and the last one always runs. */
export function oneAtATime(work) {
  let running = null;
  let again = false;
  async function drain() {
    try {
      do {
        again = false;
        await work();
      } while (again);
    } finally {
      running = null;
    }
  }
  return () => {
    again = true;
    return (running ??= drain());
  };
}
