def greet(name):
    return f"Hello, {name}!"


def count_rows(session, name):
    return session.table(name).count()
