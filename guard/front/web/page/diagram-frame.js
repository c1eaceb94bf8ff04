// Runs in a sandboxed frame, which has no origin, no storage and no network. Turns Mermaid's source into SVG.
let drawn = 0;

addEventListener("message", async ({ source, data, ports: [reply] }) => {
  if (source !== parent) return;
  const { mermaid } = /** @type {any} */ (window);
  try {
    mermaid.initialize({
      startOnLoad: false,
      securityLevel: "strict",
      suppressErrorRendering: true,
      theme: data.dark ? "dark" : "neutral",
      fontFamily: "system-ui, sans-serif",
    });
    const { svg } = await mermaid.render(`diagram-${++drawn}`, data.text);
    // An image must be XML, and must state its size.
    const picture = /** @type {SVGSVGElement} */ (new DOMParser().parseFromString(svg, "text/html").querySelector("svg"));
    const { width, height } = picture.viewBox.baseVal;
    picture.setAttribute("width", String(width));
    picture.setAttribute("height", String(height));
    picture.style.maxWidth = "";
    reply.postMessage({ svg: new XMLSerializer().serializeToString(picture) });
  } catch (error) {
    reply.postMessage({ problem: error instanceof Error ? error.message : String(error) });
  }
});
