// Calls to the server. A call never throws: whatever went wrong is in the answer's `error`.

export const token = new URLSearchParams(location.search).get("token");

export async function call(name, fields = {}) {
  try {
    const response = await fetch(`/api/${name}`, {
      method: "POST",
      headers: { "content-type": "application/json", "x-rulerun-token": token },
      body: JSON.stringify(fields),
    });
    if (response.headers.get("content-type") === "application/json") {
      return { ...(await response.json()), status: response.status };
    }
    return { error: await response.text(), status: response.status };
  } catch {
    return { error: "The studio has stopped. Start it again: this browser keeps unsaved text." };
  }
}
