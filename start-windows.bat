@echo off
rem Double-click this file. It installs groupfaq the first time, starts it, and opens the admin page.
cd /d "%~dp0"

fc /b pyproject.toml .venv\installed >nul 2>&1 && goto start
py -3 -c "import sys; sys.exit(sys.version_info < (3, 11))" 2>nul || goto no_python
echo Installing. This takes a few minutes.
py -3 -m venv .venv || goto end
.venv\Scripts\python -m pip install torch==2.13.0 -e . || goto end
copy /y pyproject.toml .venv\installed >nul

:start
.venv\Scripts\groupfaq run --open "FAQ"
goto end

:no_python
echo Install Python 3.11 or newer from python.org, then double-click this file again.

:end
pause
