// The bar above viser's page, with Stop and the status line, and the alerts over the 3D view. They are outside viser's
// panels, so their text moves no control. This runs on each connection, and needs nothing more from the server to mark
// the page as stale. A heartbeat is applied in the render loop, after the state that it follows.
const STALE_AFTER = 3; // s
const STOP_LATE_AFTER = 0.5; // s
const CLOCK_DRIFT = 1e-3; // between the two machines, at most
const STOP_NOT_DELIVERED =
  "Stop has not arrived: the view's server does not answer. It is sent again until it does. " +
  "A real hand may still have torque: cut its power.";
const now = () => performance.now() / 1000;

function add(parent, tag, attributes) {
  const element = parent.appendChild(document.createElement(tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

// viser makes a plot with no width, and new data that arrives with the real width cancels uPlot's layout of the axes.
function restoreTicks() {
  for (const { chart } of Object.values(window.__viserTestpoints?.uplots ?? {})) {
    if (!chart.axes[0]._values) chart.redraw(false, true);
  }
}

function install() {
  document.title = "tendon_hand";
  const style = add(document.head, "style", {});
  const bar = add(document.body, "div", { id: "twin-bar" });
  const line = add(bar, "p", { role: "status" });
  const button = add(bar, "button", { id: "twin-stop" });
  const alerts = add(document.body, "div", { id: "twin-alerts", role: "alert" });
  button.textContent = "Stop";

  let beats, heardAt, sentAt, clockOffset, shownAlerts;
  let status = { line: "", alerts: [], stale: "", can_stop: false, has_ended: false };
  let stopPressedAt = null;

  // On a socket of its own, since viser's drops what is sent while it is down, and reconnects only with the focus.
  function sendStop() {
    const socket = new WebSocket(new URL("stop", location.href).href.replace("http", "ws"));
    socket.onmessage = () => (stopPressedAt = null);
    socket.onclose = () => stopPressedAt !== null && setTimeout(sendStop, 250);
  }

  function stop() {
    if (stopPressedAt !== null) return;
    stopPressedAt = now();
    sendStop();
  }

  function whyServerIsNotHeard() {
    const age = now() - sentAt;
    if (status.has_ended) return "";
    if (age <= STALE_AFTER) return beats < 2 ? "Connecting" : ""; // the first beat is replayed, and can be of any age
    if (now() - heardAt < STALE_AFTER) return `Not live: this page is ${age.toFixed(0)} s behind its server.`;
    const cure = document.hasFocus() ? "" : " Click the page to reconnect.";
    return `Not live: no news from the view's server for ${age.toFixed(0)} s. It has stopped, or is stuck.${cure}`;
  }

  function update() {
    const unheard = whyServerIsNotHeard();
    const stale = unheard || (status.stale && `Not live: ${status.stale}`);
    // Of old news, only a danger is kept: "Torque is off" may no longer be true.
    const list = status.alerts.filter(([level]) => !unheard || level === "danger");
    if (stale) list.push(["stale", stale]);
    if (stopPressedAt !== null && now() - stopPressedAt > STOP_LATE_AFTER) list.unshift(["danger", STOP_NOT_DELIVERED]);
    if (JSON.stringify(list) !== shownAlerts) {
      shownAlerts = JSON.stringify(list);
      alerts.replaceChildren();
      for (const [level, text] of list) add(alerts, "p", { class: level }).textContent = text;
    }
    line.textContent = unheard ? "" : status.line;
    button.style.visibility = status.can_stop ? "visible" : "hidden";
    document.body.classList.toggle("twin-stale", stale !== "");
    document.body.classList.toggle("twin-ended", status.has_ended);
  }

  button.onpointerdown = button.onclick = stop; // at the press; the click is for the keyboard
  setInterval(update, 250);
  setInterval(restoreTicks, 250);
  return {
    connect(css) {
      style.textContent = css;
      beats = 0;
      heardAt = sentAt = now(); // by this clock
      clockOffset = Infinity; // the least that was seen, which is that of a heartbeat with no delay
      status.has_ended = false;
      update();
    },
    heartbeat(serverTime, news) {
      clockOffset = Math.min(clockOffset + CLOCK_DRIFT * (now() - heardAt), now() - serverTime);
      heardAt = now();
      sentAt = serverTime + clockOffset;
      status = news;
      beats += 1;
      update();
    },
  };
}

(window.twinPage ??= install()).connect(STYLE);
