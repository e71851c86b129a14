@echo off
rem Double-click this file. It installs groupfaq the first time, starts it, and opens the admin page.
cd /d "%~dp0"

fc /b pyproject.toml .venv\installed >nul 2>&1 && goto start
rem The newest Python comes last, since ONNX Runtime takes a while to support it.
set "CHOSEN="
for %%v in (3.14 3.13 3.12 3.11 3) do if not defined CHOSEN (
    py -%%v -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>&1 && set "CHOSEN=-%%v"
)
if not defined CHOSEN goto no_python
echo Installing. This takes a few minutes.
py %CHOSEN% -m venv --clear .venv || goto end
.venv\Scripts\python -m pip install -e . || goto not_installed
copy /y pyproject.toml .venv\installed >nul

:start
.venv\Scripts\groupfaq run --open "FAQ"
goto end

:not_installed
echo The installation failed. If the network works, the cause may be too new a Python.

:no_python
echo Install Python 3.14 from python.org, then double-click this file again.

:end
pause
