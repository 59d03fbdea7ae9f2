// Requests to the server. The token, if there is one, is kept for this tab only.

export const keepToken = (token) => sessionStorage.setItem("token", token);

export async function request(method, path, body) {
  const token = sessionStorage.getItem("token");
  const headers = token ? { Authorization: `Bearer ${encodeURI(token)}` } : {};
  if (body !== undefined && !(body instanceof Blob)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(path, { method, headers, body }).catch(() => {
    throw new Error("The server did not answer. Is it still running?");
  });
  if (response.ok) return response;
  const { message } = await response.json().catch(() => ({ message: response.statusText }));
  throw Object.assign(new Error(message), { status: response.status });
}

const json = async (...parts) => (await request(...parts)).json();

export const get = (path, model) => json("GET", model ? `${path}?${new URLSearchParams({ model })}` : path);
export const post = (path, body) => json("POST", path, body);
export const put = (path, file) => json("PUT", path, file);
export const remove = (path) => request("DELETE", path);
export const download = async (...parts) => (await request(...parts)).blob();
