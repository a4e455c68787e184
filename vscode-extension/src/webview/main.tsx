import { render } from "preact";

render(<h1>Copilot2Copilot</h1>, document.body);
