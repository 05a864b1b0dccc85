function init(args)
  wrk.method = "POST"
  wrk.headers["Content-Type"] = "application/json"
  wrk.headers["Authorization"] = "Bearer " .. args[1]
  wrk.body = io.open(args[2]):read("*a")
end

function response(_, _, body)
  if not body:find('"ok":true', 1, true) then print("WRONG") end
end
