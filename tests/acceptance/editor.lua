-- Uses each feature of the language server through Neovim's own client. editor.py makes the files, and runs this.

local PATIENCE_MS = 60000

---@param what string
---@param condition fun(): any
local function wait_for(what, condition)
    assert(vim.wait(PATIENCE_MS, condition, 10), what .. " never came: " .. vim.inspect(vim.diagnostic.get()))
end

---@param got any
---@param wanted any
local function expect(got, wanted)
    assert(vim.deep_equal(got, wanted), vim.inspect(got) .. " is not " .. vim.inspect(wanted))
end

---@param path string
local function open(path)
    vim.cmd.edit(path)
    wait_for("the server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
end

--- Puts the cursor on the first `text` of the buffer.
---@param text string
local function go_to(text)
    vim.fn.cursor(1, 1)
    assert(vim.fn.search("\\V\\C" .. text, "c") > 0, text .. " is not in the buffer")
end

--- The result of a request at the cursor.
---@param method string
---@param more? table
---@return any
local function ask(method, more)
    local client = vim.lsp.get_clients({ bufnr = 0 })[1]
    local params = vim.tbl_extend("error", vim.lsp.util.make_position_params(0, client.offset_encoding), more or {})
    local response = assert(client:request_sync("textDocument/" .. method, params, PATIENCE_MS, 0))
    assert(not response.err, vim.inspect(response.err))
    return response.result
end

---@param text string
---@param wanted string
local function expect_hover(text, wanted)
    go_to(text)
    local shown = ask("hover").contents.value
    assert(shown:find(wanted, 1, true), shown .. " lacks " .. wanted)
end

--- Waits until the errors of the buffer underline just these texts.
---@param wanted string[]
local function expect_errors(wanted)
    wait_for("errors at " .. vim.inspect(wanted), function()
        local errors = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
        return vim.deep_equal(wanted, vim.tbl_map(function(it)
            return vim.fn.getline(it.lnum + 1):sub(it.col + 1, it.end_col)
        end, errors))
    end)
end

---@param keys string
local function type_keys(keys)
    vim.api.nvim_feedkeys(vim.keycode(keys), "nx", false)
end

--- Applies the one quick fix of the cursor's line.
local function fix()
    vim.lsp.buf.code_action({ apply = true })
    expect_errors({})
end

---@type integer?
local status
vim.lsp.config("vcsnd", { on_exit = function(code) status = code end })

open("theme.vcsnd")
expect({ vim.bo.bomb, vim.bo.fileformat }, { true, "dos" })
go_to("lead")
type_keys("cwlaed<Esc>")
expect_errors({ "laed" })
expect_hover("channel", "Notes.")
go_to("laed")
local labels = vim.tbl_map(function(item) return item.label end, ask("completion"))
assert(labels[1] == "lead" and not vim.list_contains(labels, "MOVI"), vim.inspect(labels))
type_keys("ciwlead<Esc>")
expect_errors({})
expect_hover("E5", "AUDC 4, AUDF 23 (-13 cents")
expect(ask("documentSymbol")[1].name, "theme")
go_to("G5")
wait_for("highlighting", function()
    local token = (vim.lsp.semantic_tokens.get_at_pos() or {})[1]
    return token and token.type == "enumMember" and token.start_col == vim.fn.col(".") - 1
end)

go_to("lead")
expect(#ask("references", { context = { includeDeclaration = true } }), 2)
vim.lsp.buf.rename("flute")
wait_for("the rename", function() return vim.fn.expand("<cword>") == "flute" end)
vim.lsp.buf.definition()
wait_for("the definition", function() return vim.fn.expand("%:t") == "kit.vcsnd" end)
expect(vim.api.nvim_get_current_line():sub(vim.fn.col("."), vim.fn.col(".") + 4), "flute")
vim.cmd.wall()

open("zap.vcsnd")
local sound = vim.json.decode(table.concat(vim.fn.readfile("zap.json"))).sounds[1]
expect_hover("zap", sound.bytes .. " bytes of its own")
expect_hover("zap", "at most " .. sound.worst_cycles .. " cycles")
expect_hover("WAIT", "`WAIT frames`")
go_to("8")
type_keys("a0<Esc>")
expect_errors({ "80" })
fix()
expect(vim.api.nvim_get_current_line(), "    MOVI AUDV, 15")
type_keys("otop: GO top<Esc>")
expect_errors({ "GO top" })
type_keys("ddggObudget 9 bytes rom<Esc>")
expect_errors({ "9" })
fix()

-- These two are one program only because the manual's second block of Lua lists them.
open("sfx/effects.vcsnd")
expect_errors({ "zap" })

open("corpus/song.vcsnd")
type_keys("GoJMP nowhere<Esc>")
expect_errors({ "JMP" })
type_keys("dd")
expect_errors({})

vim.lsp.get_clients({ bufnr = 0 })[1]:stop()
wait_for("the server's exit", function() return status ~= nil end)
expect(status, 0)
