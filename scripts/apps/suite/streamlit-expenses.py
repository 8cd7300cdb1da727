"""An expenses desk made of Streamlit's ordinary widgets. It keeps everything in data.json."""
import csv
import datetime
import io
import json
from pathlib import Path

import pandas as pd
import streamlit as st

STORE = Path("data.json")
PEOPLE = ["Ann Lee", "Anna Leeds", "Bob Stone", "Carol Diaz", "Dev Patel"]
CATEGORIES = ["Hardware", "Meals", "Software", "Training", "Travel"]
PROJECTS = [f"Project {number}" for number in range(1, 81)]
data = json.loads(STORE.read_text())


def save():
    draft = STORE.with_suffix(".tmp")
    draft.write_text(json.dumps(data, default=str))
    draft.replace(STORE)


def add(**expense):
    data["expenses"].append({"id": max(one["id"] for one in data["expenses"]) + 1, "status": "Pending", **expense})
    save()


def say_after_rerun(message):
    st.session_state.notice = message
    st.rerun()


def expenses():
    search = st.sidebar.text_input("Search")
    categories = st.sidebar.multiselect("Categories", CATEGORIES)
    low, high = st.sidebar.slider("Amount range", 0, 300, (0, 300), 10)
    period = st.sidebar.date_input("Period", ())
    order = st.segmented_control("Sort by", ["Oldest", "Newest", "Largest"], default="Oldest")
    found = [
        one
        for one in data["expenses"]
        if search.lower() in one["title"].lower()
        and (not categories or one["category"] in categories)
        and low <= one["amount"] <= high
        and (len(period) < 2 or str(period[0]) <= one["date"] <= str(period[1]))
    ]
    found.sort(key=lambda one: one["amount" if order == "Largest" else "date"], reverse=order in ("Newest", "Largest"))
    frame = pd.DataFrame(found, columns=["title", "person", "category", "amount", "date"])
    st.write(f"{len(found)} expenses, totalling {frame.amount.sum():.2f}")
    st.download_button("Download CSV", frame.to_csv(index=False), "expenses.csv", "text/csv")
    page = st.number_input("Page", 1, max(1, -(-len(found) // 10)))
    st.table(frame[(page - 1) * 10 : page * 10].set_index("title"))


def new_expense():
    with st.form("expense"):
        left, right = st.columns(2)
        expense = {
            "title": left.text_input("Title"),
            "amount": right.number_input("Amount", 0.0, step=0.5),
            "person": left.selectbox("Employee", PEOPLE),
            "category": right.selectbox("Category", CATEGORIES),
            "date": left.date_input("Date", datetime.date(2026, 3, 1)),
            "project": right.selectbox("Project", PROJECTS, index=None),
            "paid": st.radio("Paid with", ["Company card", "Own card", "Cash"], horizontal=True),
            "tags": st.multiselect("Tags", ["client", "conference", "recurring", "urgent"], accept_new_options=True),
            "notes": st.text_area("Notes"),
            "billable": st.checkbox("Billable"),
        }
        receipt = st.file_uploader("Receipt")
        if st.form_submit_button("Save expense"):
            add(**expense, receipt=receipt and receipt.getvalue().decode("latin1"))
            st.success(f"Saved {expense['title']}")


@st.dialog("Edit expense")
def edit(expense):
    amount = st.number_input("Amount", value=float(expense["amount"]))
    category = st.selectbox("Category", CATEGORIES, CATEGORIES.index(expense["category"]))
    if st.button("Save changes"):
        expense.update(amount=amount, category=category)
        save()
        say_after_rerun(f"Updated {expense['title']}")


@st.dialog("Delete expense")
def delete(expense):
    st.write(f"Delete {expense['title']}? This cannot be undone.")
    if st.button("Yes, delete", type="primary"):
        data["expenses"].remove(expense)
        save()
        say_after_rerun(f"Deleted {expense['title']}")


def approvals():
    chosen = []
    for expense in [one for one in data["expenses"] if one["status"] == "Pending"][:8]:
        name, amount, first, second = st.columns([3, 2, 1, 1])
        if name.checkbox(expense["title"], key=f"pick{expense['id']}"):
            chosen.append(expense)
        amount.write(f"{expense['amount']:.2f}")
        if first.button("Edit", key=f"edit{expense['id']}"):
            edit(expense)
        if second.button("Delete", key=f"delete{expense['id']}"):
            delete(expense)
    if st.button("Approve selected", disabled=not chosen):
        for expense in chosen:
            expense["status"] = "Approved"
        save()
        say_after_rerun(f"Approved {len(chosen)} expenses")


def budgets():
    edited = st.data_editor(pd.DataFrame(data["budgets"]), hide_index=True, disabled=["Team"])
    if st.button("Save budgets"):
        data["budgets"] = edited.to_dict("records")
        save()
        st.success("Budgets saved")


def import_expenses():
    upload = st.file_uploader("CSV file", type="csv")
    if upload:
        rows = list(csv.DictReader(io.StringIO(upload.getvalue().decode())))
        person = st.selectbox("Employee", PEOPLE)
        if st.button(f"Import {len(rows)} rows"):
            for row in rows:
                add(title=row["title"], amount=float(row["amount"]), person=person, category="Meals", date="2026-04-01")
            st.success(f"Imported {len(rows)} rows")


def settings():
    now = data["settings"]
    general, reminders = st.tabs(["General", "Reminders"])
    with general:
        now["limit"] = st.slider("Approval limit", 0, 1000, now["limit"], 50)
        now["receipts"] = st.toggle("Require receipts", now["receipts"])
        with st.expander("Advanced"):
            now["prefix"] = st.text_input("Report prefix", now["prefix"])
    with reminders:
        now["days"] = st.pills("Days", ["Mon", "Tue", "Wed", "Thu", "Fri"], selection_mode="multi", default=now["days"])
        now["time"] = st.time_input("Reminder time", datetime.time.fromisoformat(now["time"]))
    if st.button("Save settings"):
        save()
        st.toast("Settings saved")


def support():
    if question := st.chat_input("Ask the finance team"):
        data["questions"].append(question)
        save()
    for number, question in enumerate(data["questions"], 1):
        st.chat_message("user").write(question)
        st.chat_message("assistant").write(f"Logged as ticket {number}")


PAGES = {
    "Expenses": expenses,
    "New expense": new_expense,
    "Approvals": approvals,
    "Budgets": budgets,
    "Import": import_expenses,
    "Settings": settings,
    "Support": support,
}
current = st.navigation([st.Page(page, title=title) for title, page in PAGES.items()])
st.title(current.title)
if notice := st.session_state.pop("notice", None):
    st.success(notice)
current.run()
