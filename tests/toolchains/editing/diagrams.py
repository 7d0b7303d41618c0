"""A diagram as a model writes one: flat, with no word on what belongs together."""

SYSTEM = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 480 360"
  font-family="sans-serif" font-size="13" text-anchor="middle">
<defs><marker id="head" viewBox="0 0 10 10" refX="10" refY="5" markerWidth="6" markerHeight="6"
  orient="auto">
<path d="M0 0L10 5L0 10z" fill="#334"/></marker></defs>
<rect width="480" height="360" fill="#fff"/>
<rect x="170" y="20" width="290" height="110" rx="10" fill="#f1f4f9" stroke="#9ab"/>
<text x="215" y="40">Backend</text>
<rect x="20" y="60" width="90" height="44" rx="6" fill="#dbeafe" stroke="#334"/>
<text x="65" y="87">Client</text>
<rect x="190" y="60" width="90" height="44" rx="6" fill="#dcfce7" stroke="#334"/>
<text x="235" y="87">Server</text>
<rect x="350" y="60" width="90" height="44" rx="6" fill="#dcfce7" stroke="#334"/>
<text x="395" y="87">Worker</text>
<rect x="300" y="220" width="100" height="50" rx="6" fill="#fef3c7" stroke="#334"/>
<text x="350" y="250">Database</text>
<ellipse cx="90" cy="250" rx="50" ry="26" fill="#fce7f3" stroke="#334"/>
<text x="90" y="255">Cache</text>
<g fill="none" stroke="#334" stroke-width="1.5">
<line x1="110" y1="82" x2="190" y2="82" marker-end="url(#head)"/>
<line x1="280" y1="82" x2="350" y2="82" marker-end="url(#head)"/>
<polyline points="235,104 235,245 291,245"/>
<path d="M65 104C65 160 90 170 90 224" marker-end="url(#head)"/>
</g>
<polygon points="300,245 290,240 290,250" fill="#334"/>
<text x="140" y="75">HTTP</text>
<text x="256" y="190">SQL</text>
</svg>
"""
