"""A print studio's back office in Gradio. Each form appends what it was given to a file in the working folder."""
import json
import sys
from pathlib import Path

import gradio as gr

STOCK = [["Matte paper", 120, "A1"], ["Glossy paper", 45, "A2"], ["Canvas roll", 8, "B1"], ["Black ink", 30, "C4"]]
COUNTRIES = ["Austria", "Australia", "Belgium", "Germany", "Ireland", "Norway", "Poland", "Portugal", "Spain", "Sweden"]


def record(name, *values):
    with open(f"{name}.jsonl", "a") as file:
        print(json.dumps(values, separators=(",", ":")), file=file)


def saver(name, message):
    def save(*values):
        record(name, *values)
        return message

    return save


def count_lines(path):
    text = Path(path).read_text()
    record("uploads", Path(path).name, text)
    return f"Imported {len(text.splitlines())} lines"


def export(kind):
    path = Path(f"stock.{kind.lower()}")
    separator = "," if kind == "CSV" else "\t"
    path.write_text("".join(separator.join(map(str, row)) + "\n" for row in STOCK))
    return str(path)


def answer(message, _history):
    record("chat", message)
    return "Thanks, ticket 7 is open."


with gr.Blocks(title="Print studio", analytics_enabled=False) as studio:
    gr.Markdown("# Print studio")
    with gr.Tab("Quote"):
        with gr.Row():
            customer = gr.Textbox(label="Customer")
            country = gr.Dropdown(COUNTRIES, label="Country")
            copies = gr.Number(1, label="Copies", precision=0)
        size = gr.Radio(["A5", "A4", "A3"], value="A4", label="Size")
        finish = gr.CheckboxGroup(["Fold", "Staple", "Laminate"], label="Finishing")
        with gr.Accordion("Advanced", open=False):
            discount = gr.Slider(0, 50, value=0, step=5, label="Discount")
            rush = gr.Checkbox(label="Rush job")
        fields = [customer, country, copies, size, finish, discount, rush]
        gr.Button("Save quote", variant="primary").click(saver("quotes", "Quote saved"), fields, gr.Textbox(label="Result"))
    with gr.Tab("Schedule"):
        staff = gr.Dropdown(["Ann", "Anna", "Bob", "Maya", "Omar"], multiselect=True, label="Staff")
        begins = gr.DateTime(label="Start", type="string")
        notes = gr.Textbox(label="Notes", lines=4)
        gr.Button("Save shift").click(saver("shifts", "Shift saved"), [staff, begins, notes], gr.Markdown())
    with gr.Tab("Stock"):
        stock = gr.Dataframe(STOCK, headers=["Item", "Quantity", "Shelf"], datatype=["str", "number", "str"], type="array", interactive=True)
        gr.Button("Save stock").click(saver("stock", "Stock saved"), stock, gr.Markdown())
    with gr.Tab("Files"):
        price_list = gr.File(label="Price list")
        gr.Button("Import").click(count_lines, price_list, gr.Markdown())
        kind = gr.Radio(["CSV", "TSV"], value="CSV", label="Format")
        gr.Button("Export stock").click(export, kind, gr.File(label="Export"))
    with gr.Tab("Settings"):
        hook = gr.Code("def price(copies):\n    return copies", language="python", label="Pricing rule", interactive=True)
        gr.Button("Save rule").click(saver("rules", "Rule saved"), hook, gr.Markdown())
    with gr.Tab("Support"):
        gr.ChatInterface(answer, analytics_enabled=False, autofocus=False, textbox=gr.Textbox(placeholder="Type a message...", show_label=False, submit_btn=True))

theme = gr.themes.Default(font=["sans-serif"], font_mono=["monospace"])
studio.launch(server_name="127.0.0.1", server_port=int(sys.argv[1]), theme=theme, ssr_mode=False)
